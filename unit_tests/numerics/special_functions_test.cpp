// The special functions, against values that mpmath gives.
#include <cohort/core/special_functions.hpp>

#include "support.hpp"

namespace cohort::test {
namespace special_functions_test {

using Z = complex<double>;

template <int Count>
struct Row {
  Z argument;
  Z values[Count];
};

/// `Functions::of(z)` gives the values of a row.
template <class Functions, class T, int Count>
void expect_rows(const std::vector<Row<Count>>& rows, double tolerance) {
  const auto found = to_view(rows);
  parallel_for(
      rows.size(), COHORT_LAMBDA(std::size_t i) {
        const auto values = Functions::of(complex<T>(found(i).argument));
        for (int k = 0; k < Count; ++k) found(i).values[k] = values[k];
      });
  const auto host = to_vector(found);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (int k = 0; k < Count; ++k) {
      const Z expected = rows[i].values[k];
      EXPECT_LE(cohort::abs(host[i].values[k] - expected), tolerance * cohort::abs(expected))
          << "function " << k << " of " << rows[i].argument;
    }
  }
}

struct Bessel {
  template <class C>
  COHORT_FUNCTION static Array<C, 12> of(const C& z) {
    return {cyl_bessel_j0(z),  cyl_bessel_j1(z),  cyl_bessel_y0(z),  cyl_bessel_y1(z),
            cyl_bessel_i0(z),  cyl_bessel_i1(z),  cyl_bessel_k0(z),  cyl_bessel_k1(z),
            cyl_bessel_h10(z), cyl_bessel_h11(z), cyl_bessel_h20(z), cyl_bessel_h21(z)};
  }
};

TEST(SpecialFunctions, BesselFunctionsAreAccurateByEachMethodAndOnTheCut) {
  const std::vector<Row<12>> rows{
      {{0.5, 0.25},
       {{0.95271009715391, -0.0610398532259065},
        {0.247951154702215, 0.114362173828523},
        {-0.374795662893525, 0.346708751147908},
        {-1.24037132570346, 0.500349606972807},
        {1.04643530159103, 0.0639694711865763},
        {0.251855563588085, 0.135846356751679},
        {0.805766445118627, -0.375852336223924},
        {1.2340656284733, -0.854082864273252},
        {0.606001346006002, -0.435835516119432},
        {-0.252398452270592, -1.12600915187494},
        {1.29941884830182, 0.313755809667619},
        {0.748300761675022, 1.35473349953198}}},
      {{-3, 2},
       {{-1.24923487960742, 0.947983792057735},
        {-0.780148848579254, -1.26098206023885},
        {-0.895164387560579, -1.26702814991142},
        {1.2361147790141, -0.835216443916568},
        {-0.46951719204407, -4.31378840946892},
        {0.812780941073578, 3.7806829613713},
        {-13.5729532019158, 1.49934442482693},
        {-11.852556296926, 2.5278558843982},
        {0.0177932703039946, 0.0528194044971554},
        {0.0550675953373147, -0.0248672812247509},
        {-2.51626302951884, 1.84314817961831},
        {-1.61536529249582, -2.49709683925295}}},
      {{2.5, 0},
       {{-0.048383776468198, 0},
        {0.497094102464274, 0},
        {0.498070359615232, 0},
        {0.145918137966786, 0},
        {3.28983914405012, 0},
        {2.5167162452887, 0},
        {0.0623475532003662, 0},
        {0.0738908163477471, 0},
        {-0.048383776468198, 0.498070359615232},
        {0.497094102464274, 0.145918137966786},
        {-0.048383776468198, -0.498070359615232},
        {0.497094102464274, -0.145918137966786}}},
      {{-6, 0},
       {{0.150645257250997, 0},
        {0.276683858127566, 0},
        {-0.288194683981579, 0.301290514501994},
        {0.175010344300398, 0.553367716255131},
        {67.234406976478, 0},
        {-61.3419367776402, 0},
        {0.00124399432801312, -211.22311902577},
        {-0.00134391971773551, -192.711377937604},
        {-0.150645257250997, -0.288194683981579},
        {-0.276683858127566, 0.175010344300398},
        {0.451935771752991, 0.288194683981579},
        {0.830051574382697, -0.175010344300398}}},
      {{1, -12},
       {{10886.8424348158, 15467.3499242699},
        {14852.2631185075, -10370.3487202088},
        {15467.3499235628, -10886.842433609},
        {-10370.348721467, -14852.2631192394},
        {0.0844460567960244, 0.261257430152337},
        {0.0809959449583341, 0.340453558766344},
        {0.130848855634293, 0.022086442649622},
        {0.130498625759178, 0.0275680632033651},
        {21773.6848684249, 30934.6998478327},
        {29704.5262377469, -20740.6974416758},
        {1.20684003885807e-06, 7.07147556440188e-07},
        {-7.31843736720384e-07, 1.25817508206675e-06}}},
      {{26, -3},
       {{1.55672119026134, 0.21010808810453},
        {0.23943617641963, -1.54183739576115},
        {0.210260963481747, -1.54896275832037},
        {-1.54961128056505, -0.239136070922063},
        {-15032643058.4432, -3041016014.12321},
        {-14751369530.1088, -2949160356.83629},
        {-1.24136181185728e-12, 1.05373195020368e-13},
        {-1.26493424012814e-12, 1.04685472596867e-13},
        {3.1056839485817, 0.420369051586277},
        {0.478572247341693, -3.0914486763262},
        {0.00775843194097083, -0.00015287537721684},
        {0.000300105497566566, 0.00777388480390193}}},
      {{-4, 30},
       {{-546849177093.735, -553637850547.351},
        {545710967966.344, -536590165892.754},
        {553637850547.351, -546849177093.735},
        {536590165892.754, 545710967966.344},
        {-2.13295924935395, 3.33738541721604},
        {2.07211738465605, -3.36756790746053},
        {10.4878925912318, 6.69819987848533},
        {10.5762882133651, 6.5123921399127},
        {1.07881021643299e-14, 8.14414666093456e-15},
        {8.25328452603944e-15, -1.09808894116112e-14},
        {-1093698354187.47, -1107275701094.7},
        {1091421935932.69, -1073180331785.51}}},
  };
  expect_rows<Bessel, double>(rows, 2e-14);
  expect_rows<Bessel, float>(rows, 1e-5);
}

struct ErrorFunctions {
  COHORT_FUNCTION static Array<Z, 2> of(const Z& z) { return {cohort::erf(z), cohort::erfcx(z)}; }
};

TEST(SpecialFunctions, ErrorFunctionsAreAccurate) {
  const std::vector<Row<2>> rows{
      {{0.3, -0.4},
       {{0.382043232583018, -0.431252036231964}, {0.655244061496564, 0.253612548272449}}},
      {{0, 2.5}, {{0, 130.395755013247}, {0.00193045413622771, -0.251723024611858}}},
      {{1.5, 0.5},
       {{1.00760548622137, 0.0416970936655546}, {0.303355119913192, -0.0778508741261506}}},
      {{-2, 3}, {{20.8294614276146, 8.68731827147016}, {-0.0813390799286274, -0.121086162462998}}},
      {{9, 8},
       {{0.999999998103719, 4.04105067363223e-10}, {0.035109619821815, -0.0309944336213585}}},
  };
  expect_rows<ErrorFunctions, double>(rows, 2e-14);
}

struct RealFunctions {
  COHORT_FUNCTION static Array<double, 2> of(const Z& z) {
    return {expint1(z.real()), cohort::erfcx(z.real())};
  }
};

TEST(SpecialFunctions, RealFunctionsAreAccurate) {
  const std::vector<Row<2>> rows{
      {{0.001, 0}, {6.33153936413615, 0.998872620081151}},
      {{0.9, 0}, {0.260183939326, 0.456531651323117}},
      {{1.1, 0}, {0.18599090453604, 0.401730460636495}},
      {{30, 0}, {3.02155201068881e-15, 0.0187958888614168}},
  };
  expect_rows<RealFunctions, double>(rows, 1e-14);
}

TEST(SpecialFunctions, PolesInfinitiesAndNansHaveTheirLimits) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double nan = std::nan("");
  EXPECT_THAT(
      Bessel::of(Z()).elements,
      testing::ElementsAre(1, 0, -infinity, -infinity, 1, 0, infinity, infinity, Z(1, -infinity),
                           Z(0, -infinity), Z(1, infinity), Z(0, infinity)));
  for (const Z& z : Bessel::of(Z(nan, 1))) EXPECT_TRUE(std::isnan(z.real()));
  EXPECT_TRUE(std::isfinite(cyl_bessel_i0(Z(712)).real()));
  EXPECT_EQ(expint1(0.0), infinity);
  EXPECT_EQ(expint1(infinity), 0);
  EXPECT_TRUE(std::isnan(expint1(nan)));
  EXPECT_EQ(cohort::erfcx(infinity), 0);
  EXPECT_EQ(cohort::erfcx(-infinity), infinity);
}

}  // namespace special_functions_test
}  // namespace cohort::test
